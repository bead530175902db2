/**
 * What loads and migrations share: the transaction, the entities' locks and counters, change numbers and load logs.
 * Start at {@link dev.varve.loadservice.transaction.LoadTransaction}.
 */
package dev.varve.loadservice.transaction;
