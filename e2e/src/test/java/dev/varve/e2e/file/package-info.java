/**
 * File imports, from the upload to the entity's table.
 */
package dev.varve.e2e.file;
