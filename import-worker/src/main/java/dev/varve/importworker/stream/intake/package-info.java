/**
 * Turns a batch of dated events into what it stages. {@link dev.varve.importworker.stream.intake.Intake} is the
 * contract, which joins implement too. Start with {@code DirectIntake}, for imports without joins.
 *
 * <p>Most events are one observation each and need no state. Three cases depend on the row's other events, and each has
 * a class with a table of its own:
 *
 * <ul>
 *   <li>{@code KeyChangeTracker}: the message key doesn't tell which business key an event ends.
 *   <li>{@code MovedRowValues}: a row moves to another business key and leaves values out.
 *   <li>{@code LeftOutInputs}: an expression has several inputs, and an event leaves some out.
 * </ul>
 */
package dev.varve.importworker.stream.intake;
