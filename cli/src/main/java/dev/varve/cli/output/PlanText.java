package dev.varve.cli.output;

import dev.varve.model.plan.PlannedChange;
import dev.varve.protocol.api.PlanReport;

/** Prints plans for people, as {@code +}, {@code ~} and {@code -} lines with a tally. */
public final class PlanText {
    private PlanText() {}

    public static void printWithSql(PlanReport plan, Terminal terminal) {
        printChanges(plan, terminal, true);
        if (!plan.sql().isEmpty()) {
            terminal.print(Terminal.Colour.BOLD, "SQL:");
            plan.sql()
                    .forEach(statement ->
                            terminal.print((statement + ";").indent(2).stripTrailing()));
            terminal.print("");
        }
        printTally(plan, terminal);
        if (plan.changes().stream().anyMatch(PlannedChange::needsForce)) {
            terminal.print(
                    "Some of this loses data or surrogate keys, or splits histories, so applying it needs --force.");
        }
    }

    public static void print(PlanReport plan, Terminal terminal) {
        printChanges(plan, terminal, false);
        printTally(plan, terminal);
    }

    private static void printChanges(PlanReport plan, Terminal terminal, boolean markForce) {
        for (PlannedChange change : plan.changes()) {
            Terminal.Colour colour = switch (change.sign()) {
                case ADD -> Terminal.Colour.GREEN;
                case CHANGE -> Terminal.Colour.YELLOW;
                case REMOVE -> Terminal.Colour.RED;
            };
            terminal.print(colour, change.text(markForce));
        }
        if (!plan.changes().isEmpty()) {
            terminal.print("");
        }
    }

    private static void printTally(PlanReport plan, Terminal terminal) {
        terminal.print(
                Terminal.Colour.BOLD,
                plan.changes().isEmpty()
                        ? "No changes: the model stays at version " + plan.version() + "."
                        : "Plan: " + count(plan, PlannedChange.Sign.ADD) + " to add, "
                                + count(plan, PlannedChange.Sign.CHANGE) + " to change, "
                                + count(plan, PlannedChange.Sign.REMOVE) + " to remove.");
    }

    private static long count(PlanReport plan, PlannedChange.Sign sign) {
        return plan.changes().stream().filter(change -> change.sign() == sign).count();
    }
}
