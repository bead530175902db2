/**
 * Makes a snapshot and the binary log give the same exact value for each column type of MySQL and MariaDB. If a value
 * arrives wrong, start at {@link MySqlTypes}.
 */
package dev.varve.importworker.capture.mysql.types;
