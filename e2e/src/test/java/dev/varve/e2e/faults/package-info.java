/**
 * Recovery, as docs/recovery.md describes it. {@link FaultTest} breaks services and servers under work, and {@link
 * RestoreTest} restores a backup. The other classes serve {@code FaultTest}.
 */
package dev.varve.e2e.faults;
