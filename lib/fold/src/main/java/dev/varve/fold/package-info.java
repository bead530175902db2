/**
 * The rules of history, as pure code: no SQL, no clock and no I/O. Data flows through the packages in this order:
 *
 * <ol>
 *   <li>{@code observation}: what staging holds about a business key
 *   <li>{@code timeline}: which observations count, and in what order
 *   <li>{@code version}: how they become versions and rows. <b>A new SCD rule goes into {@code version.Fold}.</b>
 *   <li>{@code refold}: how those rows differ from the stored ones, as typed row changes
 * </ol>
 *
 * <p>{@code schema} says which columns an entity's table has, and how a new model version changes them. {@code memory}
 * bounds what a long history may hold in memory.
 */
package dev.varve.fold;
