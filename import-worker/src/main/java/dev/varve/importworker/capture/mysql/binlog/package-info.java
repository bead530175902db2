/**
 * Finds in a binary log what Debezium doesn't report: transactions, XA, and changes that have no row events. {@link
 * BinlogListener} sends notes from Debezium's thread, and {@link BinlogInterpreter} acts on them.
 */
package dev.varve.importworker.capture.mysql.binlog;
