/**
 * The entities' tables and views in PostgreSQL: their contents, their migrations, and the locks that readers meet.
 */
package dev.varve.e2e.table;
