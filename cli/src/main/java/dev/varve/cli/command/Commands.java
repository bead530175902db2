package dev.varve.cli.command;

import java.util.LinkedHashMap;
import java.util.Map;

/** The list of the commands that call the API. A new command gets one line here. */
public final class Commands {
    private Commands() {}

    /** A new map from each command's name to its class, in the order in which {@code varve --help} lists them. */
    public static Map<String, Class<? extends ApiCommand>> byName() {
        Map<String, Class<? extends ApiCommand>> commands = new LinkedHashMap<>();
        commands.put("init", InitCommand.class);
        commands.put("plan", PlanCommand.class);
        commands.put("apply", ApplyCommand.class);
        commands.put("export", ExportCommand.class);
        commands.put("eval", EvalCommand.class);
        commands.put("load", LoadCommand.class);
        commands.put("build", BuildCommand.class);
        commands.put("wait", WaitCommand.class);
        commands.put("jobs", JobsCommand.class);
        commands.put("cancel", CancelCommand.class);
        commands.put("pause", PauseCommand.class);
        commands.put("resume", ResumeCommand.class);
        commands.put("preview", PreviewCommand.class);
        commands.put("rows", RowsCommand.class);
        commands.put("history", HistoryCommand.class);
        commands.put("rejects", RejectsCommand.class);
        commands.put("retry", RetryCommand.class);
        commands.put("correct", CorrectCommand.class);
        commands.put("undo", UndoCommand.class);
        commands.put("reprocess", ReprocessCommand.class);
        commands.put("adopt", AdoptCommand.class);
        commands.put("forget", ForgetCommand.class);
        commands.put("check", CheckCommand.class);
        commands.put("resync", ResyncCommand.class);
        commands.put("mirror", MirrorCommand.class);
        commands.put("source", SourceCommand.class);
        commands.put("delete", DeleteCommand.class);
        return commands;
    }
}
