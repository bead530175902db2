package dev.varve.model.error;

/**
 * A problem that the user can correct, as opposed to an outage or a bug. Its message is shown as it is, so it should
 * name the place, the cause and the remedy.
 */
public class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Refusal(String message) {
        super(message, null, false, false);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
