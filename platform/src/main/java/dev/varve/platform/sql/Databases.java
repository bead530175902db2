package dev.varve.platform.sql;

import javax.sql.DataSource;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jdbi.v3.core.statement.TemplateEngine;

/** Opens a service's database. */
public final class Databases {
    private Databases() {}

    public static Jdbi open(DataSource source) {
        Jdbi jdbi = Jdbi.create(source).setTemplateEngine(TemplateEngine.NOP);
        // Bound values are users' data, which must stay out of exceptions and logs.
        jdbi.getConfig(StatementExceptions.class).setMessageRendering(StatementExceptions.MessageRendering.NONE);
        return jdbi;
    }

    /** A name as a quoted identifier. */
    public static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
