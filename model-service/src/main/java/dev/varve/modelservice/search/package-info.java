/**
 * Finds rows of an entity's table: at a time or among all versions, by a text and by filters. It uses no index but the
 * key's, so it costs loads nothing. A table as it was known earlier is folded from staging.
 */
package dev.varve.modelservice.search;
