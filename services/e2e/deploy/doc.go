// Package deploy checks the Helm chart, the alerts and the dashboard in deploy/. The tests have
// the build tag deploy, and need helm, promtool and prometheus; make check-deploy runs them.
package deploy
