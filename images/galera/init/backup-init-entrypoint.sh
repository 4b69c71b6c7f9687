#!/bin/sh
exec cp --recursive --remove-destination /usr/share/pxc/backup /opt/percona/
