package dev.varve.importworker.file.mapped;

import dev.varve.importworker.file.mapped.FaultyRowStore.Fault;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Rule;
import dev.varve.model.error.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Tells the user about a file's faulty rows. */
public final class FaultReport {
    private static final int SHOWN = 5;

    private FaultReport() {}

    /** Refuses the file if any row fails the job, and lists the first. {@code remedy} is the advice for bad rows. */
    public static void refuseFailing(FaultyRowStore rows, String file, boolean badRowsFail, String remedy) {
        List<Fault> faults = rows.failing(badRowsFail, SHOWN);
        if (faults.isEmpty()) {
            return;
        }
        long total = faults.get(0).total();
        StringBuilder message =
                new StringBuilder(file + " has " + count(total, "bad row") + ", so nothing was loaded:");
        faults.forEach(fault ->
                message.append("\n  line ").append(fault.line()).append(": ").append(fault.reason()));
        if (total > faults.size()) {
            message.append(String.format(Locale.ROOT, "\n  and %,d more", total - faults.size()));
        }
        boolean byRules = faults.stream().allMatch(Fault::byRule);
        throw new Refusal(message + "\n" + (byRules ? "Mend the file, or change the rule's `action`." : remedy));
    }

    public static List<String> warnings(FaultyRowStore rows, Entity entity) {
        List<String> warnings = new ArrayList<>();
        rows.brokenRules(SHOWN)
                .forEach(broken -> warnings.add((broken.action() == Rule.Action.WARN ? "Loaded " : "Rejected ")
                        + count(broken.rows(), "row") + " that broke " + broken.rules() + "; see cls."
                        + DatabaseNames.ruleErrors(entity.slug()) + "."));
        return warnings;
    }

    /** Such as "1 row" or "1,200 rows". */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
