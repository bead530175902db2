package dev.varve.model.file;

import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Replaces <code>${NAME}</code> with a variable's value. This is done in each scalar after parsing, so a value is never
 * parsed as YAML.
 */
record Variables(Map<String, String> values) {
    private static final String NAME = "([A-Za-z_][A-Za-z0-9_]*+)";
    private static final Pattern WRITTEN = Pattern.compile("\\$\\{" + NAME + "}");
    private static final Pattern MASKED = Pattern.compile("\\$\uFDD0" + NAME + "\uFDD1");
    private static final Pattern USE = Pattern.compile("\\$\\$\\{|\\$\\{(?:" + NAME + "})?");

    /**
     * Prepares a file for parsing: replaces the braces of each variable with Unicode noncharacters. Otherwise YAML
     * would take the first closing brace in <code>{host: ${HOST}}</code> for the end of the mapping.
     */
    static String mask(String file) {
        return WRITTEN.matcher(file).replaceAll("\\$\uFDD0$1\uFDD1");
    }

    static String escape(String text) {
        return text.replace("${", "$${");
    }

    /**
     * The length of the scalar plus that of the values to insert, so that a size limit can be checked before filling
     * it.
     */
    long filledLength(String maskedScalar) {
        return maskedScalar.length()
                + uses(maskedScalar)
                        .results()
                        .map(use -> use.group(1))
                        .mapToLong(name ->
                                name == null ? 0 : values.getOrDefault(name, "").length())
                        .sum();
    }

    /** Inserts the variables' values. Each unset or malformed variable is passed to {@code refuse} as a message. */
    String fill(String maskedScalar, Consumer<String> refuse) {
        return uses(maskedScalar).replaceAll(use -> {
            String name = use.group(1);
            String value = name == null ? null : values.get(name);
            if (name != null && value == null) {
                refuse.accept("the variable " + name + " is not set. Set it in the command's environment, or write $${"
                        + name + "} to keep it as text.");
            } else if (use.group().equals("${")) {
                refuse.accept(
                        "${ starts a variable, which is written ${NAME} and has no default. Write $${ to keep it as text.");
            }
            return Matcher.quoteReplacement(value == null ? "${" : value);
        });
    }

    private static Matcher uses(String maskedScalar) {
        return USE.matcher(MASKED.matcher(maskedScalar).replaceAll("\\${$1}"));
    }
}
