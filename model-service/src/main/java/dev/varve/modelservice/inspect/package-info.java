/**
 * Reads entities' data for users: versions and rows as of a time ({@link EntityHistories}), and staged values and
 * rejects ({@link StagedRows}).
 */
package dev.varve.modelservice.inspect;
