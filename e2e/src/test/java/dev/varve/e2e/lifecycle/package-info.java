/**
 * The life of a standalone Varve: its first start, the demo, kills and restarts, and the upgrade from the release.
 */
package dev.varve.e2e.lifecycle;
