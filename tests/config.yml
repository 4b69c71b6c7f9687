---
# Tells ansible-test that modules need the same Python as the controller.
modules:
  python_requires: controller
