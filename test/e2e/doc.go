// Package e2e has only tests. They plan through HTTP, with the real Google
// clients talking to the simulator, and check the answers that users get.
package e2e
