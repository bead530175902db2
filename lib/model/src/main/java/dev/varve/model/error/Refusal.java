package dev.varve.model.error;

/** Something that the user can mend. Its message names the place, the cause and the remedy, and is shown as it is. */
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
