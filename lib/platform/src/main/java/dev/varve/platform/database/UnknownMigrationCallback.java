package dev.varve.platform.database;

import dev.varve.model.error.Refusal;
import org.flywaydb.core.api.callback.Callback;
import org.flywaydb.core.api.callback.Context;
import org.flywaydb.core.api.callback.Event;

/** Refuses a schema whose migrations are not this Varve's. Flyway's own words would advise a harmful repair. */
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
