// Package browser tests the portal and the console in Chromium, and the portal's snippets in Node.js and
// Python. The tests have the build tag browser; make test-browser runs them.
package browser
