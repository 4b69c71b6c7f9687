#!/bin/sh
exec cp --recursive --remove-destination /usr/share/pxc/pitr/* /opt/percona/
