---
# Writes a row through HAProxy over TLS, and reads it on every member.
- name: Write a row and read it everywhere
  hosts: localhost
  gather_facts: false
  vars:
    # The client in a member's pod takes the password from the mounted Secret, never from here.
    client: >-
      MYSQL_PWD=$(cat /etc/mysql/mysql-users-secret/root)
      mysql --user=root --batch --skip-column-names --ssl-ca=/etc/mysql/ssl/ca.crt
  tasks:
    - name: Look at the cluster
      pxc.k8s.cluster_info:
        name: "{{ pxc_name }}"
        namespace: "{{ pxc_namespace }}"
        show: true
      register: seen

    - name: Write a row through HAProxy
      kubernetes.core.k8s_exec:
        namespace: "{{ pxc_namespace }}"
        pod: "{{ pxc_name }}-pxc-1"
        container: pxc
        command: sh -c {{ (client ~ ' --host=' ~ pxc_name ~ '-haproxy --execute=' ~ sql | quote) | quote }}
      vars:
        sql: >-
          CREATE DATABASE IF NOT EXISTS demo;
          CREATE TABLE IF NOT EXISTS demo.greetings (id SERIAL PRIMARY KEY, text TEXT);
          INSERT INTO demo.greetings (text) VALUES (CONCAT('written on ', @@hostname, ' at ', NOW(6)));
          SELECT text FROM demo.greetings WHERE id = LAST_INSERT_ID();
          SHOW SESSION STATUS LIKE 'Ssl_version'
      register: written

    - name: Read it on each member
      kubernetes.core.k8s_exec:
        namespace: "{{ pxc_namespace }}"
        pod: "{{ item['name'] }}"
        container: pxc
        command: sh -c {{ (client ~ ' --host=127.0.0.1 --execute=' ~ sql | quote) | quote }}
      vars:
        sql: SET wsrep_sync_wait = 1; SELECT text FROM demo.greetings ORDER BY id DESC LIMIT 1
      loop: "{{ seen['cluster']['members'] }}"
      loop_control:
        label: "{{ item['name'] }}"
      register: read
      changed_when: false

    - name: Check the connection and the placement
      ansible.builtin.assert:
        that:
          - "'TLS' in written['stdout_lines'][1]"
          - seen['cluster']['members'] | map(attribute='node') | unique | length == 3
        success_msg: "{{ written['stdout_lines'][0] }}, over {{ written['stdout_lines'][1].split()[1] }}"

    - name: Check the row
      ansible.builtin.assert:
        that: answer['stdout_lines'] == written['stdout_lines'][:1]
        success_msg: "{{ item }} on {{ answer['item']['node'] }} reads: {{ answer['stdout'] | trim }}"
      vars:
        answer: "{{ read['results'][position] }}"
      loop: "{{ seen['cluster']['members'] | map(attribute='name') | list }}"
      loop_control:
        index_var: position
