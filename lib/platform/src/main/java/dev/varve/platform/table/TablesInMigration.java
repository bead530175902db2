package dev.varve.platform.table;

/** The tables can't be read with the model that the worker knows, since an apply is changing them or has just done so. */
public final class TablesInMigration extends RuntimeException {
    private static final long serialVersionUID = 1L;

    TablesInMigration() {
        super("an apply is changing the tables", null, false, false);
    }
}
