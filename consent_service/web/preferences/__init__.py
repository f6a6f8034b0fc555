"""The preference centre, which a person opens by a link that works once."""
