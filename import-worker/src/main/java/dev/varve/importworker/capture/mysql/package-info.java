/**
 * All that is particular to capturing MySQL and MariaDB. Start at {@link MySqlDatabase}. The log's events are read in
 * {@code binlog}, and column values are converted in {@code types}.
 */
package dev.varve.importworker.capture.mysql;
