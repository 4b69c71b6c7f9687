"""HAProxy and ProxySQL."""
