#!/bin/sh
exec cp --recursive --remove-destination /usr/share/pxc/member/* /var/lib/mysql/
