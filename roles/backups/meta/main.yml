---
# Or Ansible would skip the role for a play's second cluster.
allow_duplicates: true
