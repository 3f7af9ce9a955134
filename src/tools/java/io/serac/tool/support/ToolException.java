package io.serac.tool.support;

/** A failure that the user can mend. It is shown as one line, without a stack trace. */
public final class ToolException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ToolException(String message) {
        super(message);
    }

    public ToolException(String message, Throwable cause) {
        super(message, cause);
    }
}
