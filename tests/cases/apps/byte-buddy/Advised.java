import static net.bytebuddy.matcher.ElementMatchers.*;

import java.lang.instrument.Instrumentation;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.agent.builder.*;
import net.bytebuddy.asm.Advice;

public class Advised {
    public static long calls, failures;

    static class Account {
        private long balance;

        long deposit(int amount) {
            if (amount < 0) {
                throw new IllegalArgumentException("a negative deposit");
            }
            return balance += amount;
        }
    }

    static class Doubling {
        @Advice.OnMethodEnter
        static void enter(@Advice.Argument(value = 0, readOnly = false) int amount) {
            calls++;
            amount *= 2;
        }

        @Advice.OnMethodExit(onThrowable = IllegalArgumentException.class)
        static void exit(@Advice.Thrown(readOnly = false) Throwable thrown) {
            if (thrown != null) {
                failures++;
                thrown = null;
            }
        }
    }

    static final Instrumentation AGENT = ByteBuddyAgent.getInstrumentation();
    static ResettableClassFileTransformer installed;

    static void toggle() {
        if (installed != null) {
            installed.reset(AGENT, AgentBuilder.RedefinitionStrategy.RETRANSFORMATION);
            installed = null;
            return;
        }
        installed = new AgentBuilder.Default().disableClassFormatChanges()
            .with(AgentBuilder.RedefinitionStrategy.RETRANSFORMATION)
            .with(AgentBuilder.Listener.StreamWriting.toSystemOut().withErrorsOnly())
            .type(named("Advised$Account"))
            .transform((builder, type, loader, module, domain) -> builder.visit(Advice.to(Doubling.class).on(named("deposit"))))
            .installOn(AGENT);
    }

    /** Toggles the advice near the end of a hot loop, which has the method inlined. */
    static void work(Account account, int count) {
        for (int i = 0; i < count; i++) {
            account.deposit(i & 7);
            if (i == count - 1000) {
                toggle();
            }
        }
    }

    public static void main(String[] args) {
        Account account = new Account();
        for (int round = 0; round < 4; round++) {
            work(account, 50_000_000);
            try {
                account.deposit(-1);
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage() + " at " + e.getStackTrace()[0]);
            }
            System.out.println("balance " + account.balance + ", advised " + calls + " times, " + failures + " failures");
        }
    }
}
