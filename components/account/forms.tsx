"use client";

import type { FormAction } from "@/lib/core/action-result";
import { Button } from "../ui/button";
import { Checkbox, Input } from "../ui/field";
import { Form } from "../ui/form";
import { useIsBrowser } from "../ui/use-is-browser";
import { signIn, signInWithProvider } from "./browser-auth";

export interface Arrival {
  email: string;
  workspace: string;
}

export function NewPassword({ label = "Password", name = "password" }: { label?: string; name?: string }) {
  return (
    <Input
      label={label}
      name={name}
      type="password"
      autoComplete="new-password"
      required
      minLength={8}
      hint="At least 8 characters."
    />
  );
}

function thenSignIn(action: FormAction<Arrival>, token: string): FormAction {
  return async (fields) => {
    const result = await action({ ...fields, token });
    if (!result.ok) return result;
    const next = `/w/${result.value.workspace}/proposals`;
    if (fields.password) return signIn(result.value.email, fields.password, next);
    signInWithProvider(next);
    return { ok: true, value: undefined };
  };
}

export function ProviderButton({ name, next }: { name: string; next: string }) {
  return (
    <Button tone="primary" disabled={!useIsBrowser()} onClick={() => signInWithProvider(next)}>
      Continue with {name}
    </Button>
  );
}

export function SignInForm({ next }: { next: string }) {
  return (
    <Form action={({ email, password }) => signIn(email, password, next)} submit="Sign in">
      <Input label="Email" name="email" type="email" autoComplete="username" required autoFocus />
      <Input label="Password" name="password" type="password" autoComplete="current-password" required />
    </Form>
  );
}

export function SetUpForm({
  action,
  token,
  hasPasswords,
}: {
  action: FormAction<Arrival>;
  token: string;
  hasPasswords: boolean;
}) {
  return (
    <Form action={thenSignIn(action, token)} submit="Create the Admin">
      <Input label="Email" name="email" type="email" autoComplete="username" required autoFocus />
      {hasPasswords && <NewPassword />}
      <Input label="Workspace name" name="workspace" placeholder="Default" hint="Your team or company." />
      <Checkbox
        name="sample"
        label="Add a sample workspace"
        hint="Made-up proposals to try, kept apart from your own."
      />
    </Form>
  );
}

interface JoinProps {
  action: FormAction<Arrival>;
  token: string;
  email: string;
  hasAccount: boolean;
  submit: string;
}

export function JoinForm({ action, token, email, hasAccount, submit }: JoinProps) {
  return (
    <Form action={thenSignIn(action, token)} submit={submit}>
      <Input label="Email" value={email} autoComplete="username" readOnly />
      {hasAccount ? (
        <Input
          label="Password"
          name="password"
          type="password"
          autoComplete="current-password"
          required
          hint="The one that you already use here."
        />
      ) : (
        <NewPassword />
      )}
    </Form>
  );
}
