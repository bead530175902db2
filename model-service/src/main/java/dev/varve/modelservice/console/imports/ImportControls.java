package dev.varve.modelservice.console.imports;

import io.quarkus.qute.TemplateData;

/** What the import editor calls its controls, for the page and for the messages that name them. */
@TemplateData(namespace = "importControls")
public final class ImportControls {
    public static final String NAME = "Name";
    public static final String ALIAS = "Alias";
    public static final String LEFT = "Where this column";
    public static final String RIGHT = "Equals its column";
    public static final String FILTER = "Filter";
    public static final String PARTNERLESS = "Without a partner";
    public static final String TIME = "Column that dates each row";

    private ImportControls() {}

    static String join(int side) {
        return "Join " + side;
    }

    static String mapping(String property) {
        return "The mapping of " + property;
    }

    static String quoted(String label) {
        return '"' + label + '"';
    }
}
