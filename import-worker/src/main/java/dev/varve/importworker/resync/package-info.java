/**
 * {@code varve resync}: has an entity's captured tables read again, compares every key with what was read, and mends
 * what a snapshot alone leaves wrong. Start at {@link ResyncHandler}.
 */
package dev.varve.importworker.resync;
