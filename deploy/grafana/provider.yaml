apiVersion: 1
providers:
  - name: hookferry
    type: file
    options: {path: /etc/grafana/dashboards}
