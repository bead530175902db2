package dev.varve.platform.failure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.error.Refusal;
import java.net.ConnectException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;
import org.junit.jupiter.api.Test;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

class NoValuesLogFilterTest {
    @Test
    void noExceptionQuotesAValue() {
        Exception withSuppressed = new IllegalStateException();
        withSuppressed.addSuppressed(new Refusal("Bern"));
        for (Exception failure : List.of(
                new NumberFormatException("For input string: Bern"),
                new Refusal("'Bern' is no integer"),
                new SQLException("invalid input syntax: Bern", "22P02"),
                new SQLException("deadlock detected\n  Detail: Bern", "40P01"),
                new BatchUpdateException("Batch entry 0 INSERT 'Bern' was aborted", "08006", new int[0]),
                new PSQLException(new ServerErrorMessage("C42501\0MBern is locked\0Rexec_stmt_raise\0")),
                withSuppressed)) {
            assertThat(logged("any", new RuntimeException(failure)))
                    .doesNotContain("Bern")
                    .contains("Caused by: " + failure.getClass().getName(), "NoValuesLogFilterTest.java");
            assertThat(Failures.summary(failure)).doesNotContain("Bern");
        }
    }

    @Test
    void outagesAndFailedStartsKeepTheirWords() {
        assertThat(logged(
                        "any", new SQLException("Connection to db:5432 refused", "08001", new ConnectException("no"))))
                .contains("(SQLSTATE 08001): Connection to db:5432 refused", "ConnectException: no");
        assertThat(logged("io.quarkus.runtime.Application", new Refusal("Set VARVE_TOKEN.")))
                .contains("Set VARVE_TOKEN.");
    }

    private static String logged(String logger, Exception failure) {
        LogRecord record = new LogRecord(Level.WARNING, "failed: {0}");
        record.setLoggerName(logger);
        record.setParameters(new Object[] {failure});
        record.setThrown(failure);
        assertThat(new NoValuesLogFilter().isLoggable(record)).isTrue();
        return new SimpleFormatter().format(record);
    }
}
