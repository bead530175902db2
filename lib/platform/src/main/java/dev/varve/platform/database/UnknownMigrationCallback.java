package dev.varve.platform.database;

import dev.varve.model.error.Refusal;
import org.flywaydb.core.api.callback.Callback;
import org.flywaydb.core.api.callback.Context;
import org.flywaydb.core.api.callback.Event;

/**
 * Stops the start if the database has a migration that this Varve doesn't know. It replaces Flyway's message, which
 * advises a repair that would do harm here.
 */
public final class UnknownMigrationCallback implements Callback {
    @Override
    public boolean supports(Event event, Context context) {
        return event == Event.AFTER_VALIDATE_ERROR;
    }

    @Override
    public boolean canHandleInTransaction(Event event, Context context) {
        return true;
    }

    @Override
    public String getCallbackName() {
        return "unknown layout";
    }

    @Override
    public void handle(Event event, Context context) {
        String schema = context.getConfiguration().getSchemas()[0];
        throw new Refusal("The database was laid out by a later Varve, or by another build: " + schema
                + ".flyway_schema_history lists a migration that this one does not have. Upgrade Varve, or restore"
                + " a backup from before the upgrade.");
    }
}
