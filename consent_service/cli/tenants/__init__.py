"""List and delete tenants. `consent keys create` makes one."""
