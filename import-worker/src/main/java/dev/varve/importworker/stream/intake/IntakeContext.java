package dev.varve.importworker.stream.intake;

import dev.varve.importworker.staging.RespellingImportTable;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.outcome.ErasedKeys;

/**
 * What all steps of one {@link Intake} work with.
 *
 * @param state the import's stored state, or a correction's copy of it
 * @param unanswered is run again and again while a step waits for an expression worker that is down
 */
public record IntakeContext(
        StreamImport streamImport, Mapper mapper, StateAccess state, Runnable unanswered, IntakeLimits limits) {
    public ErasedKeys erasedKeys() {
        return state.read(store -> store.erasedKeys(streamImport.entity().id()));
    }

    /** Call it in each step's transaction. It records if a whole number was staged in another spelling, such as 7 for 007. */
    public void noteRespelledIntegers(StateStore store) {
        if (mapper.hasRespelledIntegers()) {
            RespellingImportTable.add(store.handle(), streamImport.id());
        }
    }
}
