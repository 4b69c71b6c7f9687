"""The Galera members: starting, scaling, restarting and stopping them."""
