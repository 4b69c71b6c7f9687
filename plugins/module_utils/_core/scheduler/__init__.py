"""What a program needs to run in the pod of a CronJob."""
