"""Make a site from a platform's configuration or from its policy; list and delete sites."""
