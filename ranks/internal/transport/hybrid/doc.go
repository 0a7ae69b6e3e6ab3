// Package hybrid carries frames through shared memory within a host, and over TCP between hosts.
package hybrid
