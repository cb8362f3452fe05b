"use client";

import type { FormAction } from "@/lib/core/action-result";
import { Checkbox, Input } from "../ui/field";
import { Form } from "../ui/form";
import { signIn } from "./browser-auth";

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
    return result.ok ? signIn(result.value.email, fields.password, `/w/${result.value.workspace}/proposals`) : result;
  };
}

export function SignInForm({ next }: { next: string }) {
  return (
    <Form action={({ email, password }) => signIn(email, password, next)} submit="Sign in">
      <Input label="Email" name="email" type="email" autoComplete="username" required autoFocus />
      <Input label="Password" name="password" type="password" autoComplete="current-password" required />
    </Form>
  );
}

export function SetUpForm({ action, token }: { action: FormAction<Arrival>; token: string }) {
  return (
    <Form action={thenSignIn(action, token)} submit="Create the Admin">
      <Input label="Email" name="email" type="email" autoComplete="username" required autoFocus />
      <NewPassword />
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
