apiVersion: v2
name: hookferry
description: Delivers the events of a Kafka topic as signed webhooks
type: application
version: 0.1.0
kubeVersion: ">=1.25.0-0"
