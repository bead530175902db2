/** What capture needs from any kind of database, and how it logs in. Start at {@link SourceDatabase}. */
package dev.varve.importworker.capture.source;
