package dev.varve.platform.database;

import dev.varve.platform.job.WatchedConnections;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.Collection;
import java.util.Optional;
import javax.sql.DataSource;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.mapper.RowMapperFactory;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementCustomizer;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jdbi.v3.core.statement.TemplateEngine;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.postgresql.PGStatement;

/** Opens a service's database, and has the helpers for Jdbi that several services need. */
public final class Databases {
    /**
     * How many rows a large query fetches at once. To bound the memory that this takes, such a query leaves out the
     * values of rows above {@link #WIDE_ROW_BYTES}, and they are read separately.
     */
    public static final int FETCH_ROWS = 1000;

    public static final int WIDE_ROW_BYTES = 8 << 10;

    private Databases() {}

    /**
     * With the result, {@code mapTo} reads a row as any record whose components have the names of its columns, as {@code
     * lastBatch} for {@code last_batch}. That uses reflection, so map by hand what runs for each of a user's rows.
     */
    public static Jdbi open(DataSource source) {
        RowMapperFactory records = (type, config) -> type instanceof Class<?> target && target.isRecord()
                ? Optional.of(ConstructorMapper.of(target))
                : Optional.empty();
        Jdbi jdbi = Jdbi.create(new WatchedConnections(source))
                .setTemplateEngine(TemplateEngine.NOP)
                .registerRowMapper(records);
        // Bound values are users' data, which must stay out of exceptions and logs.
        jdbi.getConfig(StatementExceptions.class).setMessageRendering(StatementExceptions.MessageRendering.NONE);
        return jdbi;
    }

    /** Makes PostgreSQL send the rows in binary from the first run on. The driver would switch only at the fifth. */
    public static Query binary(Query query) {
        return query.addCustomizer(new StatementCustomizer() {
            @Override
            public void beforeBinding(PreparedStatement statement, StatementContext context) throws SQLException {
                statement.unwrap(PGStatement.class).setPrepareThreshold(-1);
            }
        });
    }

    /** A failure of Varve's own that is to be retried like one of PostgreSQL's with that SQL state. */
    public static RuntimeException failure(String cause, String state) {
        return new UnableToExecuteStatementException(new SQLTransientException(cause, state), null);
    }

    /** Binds many texts as a binary array. Jdbi's own arrays go as one literal, which is slow to write and to parse. */
    public static Argument array(Collection<String> texts) {
        return (position, statement, context) -> statement.setObject(position, texts.toArray(String[]::new));
    }

    public static Argument array(long[] numbers) {
        return (position, statement, context) -> statement.setObject(position, numbers);
    }

    /**
     * SQL for an array parameter that is hidden from the planner. The planner would otherwise estimate each element,
     * which takes longer than looking them up.
     */
    public static String unseen(String parameter, String type) {
        return "(SELECT %s::%s[])::%2$s[]".formatted(parameter, type);
    }
}
