package dev.varve.model.value;

import dev.varve.model.error.Refusal;
import org.apache.commons.lang3.StringUtils;

/**
 * A value that doesn't fit its type. The message quotes the value; the code that catches it adds the row and column.
 */
public final class BadValue extends Refusal {
    private static final long serialVersionUID = 1L;

    private final String complaint;

    public BadValue(String value, String complaint) {
        super(quote(value) + " " + complaint);
        this.complaint = complaint;
    }

    /** The message without the value, such as "is not an integer". */
    public String complaint() {
        return complaint;
    }

    /** A value as messages show it: in quotes, cut to 80 characters, and safe to store in PostgreSQL. */
    public static String quote(String value) {
        return "'" + ValueText.storable(StringUtils.abbreviate(value, 80)) + "'";
    }
}
