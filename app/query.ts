export interface QueryProps {
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

export async function queryValue({ searchParams }: QueryProps, name: string): Promise<string> {
  return String((await searchParams)[name] ?? "");
}
