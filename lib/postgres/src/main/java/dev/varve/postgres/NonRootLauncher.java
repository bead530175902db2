package dev.varve.postgres;

import com.sun.security.auth.module.UnixSystem;
import dev.varve.model.error.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The ways to run a PostgreSQL program when Varve runs as root. PostgreSQL refuses to run as root, but root's data
 * folder is often in a place that no other user can enter. So each way gives the program another user id while keeping
 * root's access to files.
 */
enum NonRootLauncher {
    /** Runs it in a user namespace, where both the program and root's files appear to belong to the user nobody. */
    NAMESPACE(0, "unshare --user"),

    /**
     * Runs it as nobody, with the capability to bypass file permissions. This is for containers that forbid namespaces.
     */
    CAPABILITY(
            65_534,
            "setpriv --reuid=65534 --regid=65534 --clear-groups --securebits=+no_setuid_fixup"
                    + " --inh-caps=+dac_override --ambient-caps=+dac_override");

    private final int owner;
    private final String command;

    NonRootLauncher(int owner, String command) {
        this.owner = owner;
        this.command = command;
    }

    /**
     * The command to put before a program's own; empty unless Varve runs as root. It also changes the folder's owner to
     * the user that the program will run as.
     */
    static List<String> prefix(Path folder) throws IOException, InterruptedException {
        if (new UnixSystem().getUid() != 0) {
            return List.of();
        }
        for (NonRootLauncher launcher : values()) {
            if (launcher.works()) {
                launcher.changeOwner(folder);
                return List.of(launcher.command.split(" "));
            }
        }
        throw new Refusal("PostgreSQL can't run as root, and neither unshare nor setpriv works here."
                + " Run Varve as another user, or install util-linux.");
    }

    private boolean works() throws IOException, InterruptedException {
        return new ProcessBuilder("sh", "-c", command + " true")
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start()
                        .waitFor()
                == 0;
    }

    private void changeOwner(Path folder) throws IOException {
        if (!Files.getAttribute(folder, "unix:uid").equals(owner)) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.toList()) {
                    Files.setAttribute(file, "unix:uid", owner, LinkOption.NOFOLLOW_LINKS);
                }
            }
        }
    }
}
