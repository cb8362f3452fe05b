import Link from "next/link";
import { Entrance } from "@/components/account/entrance";
import { buttonClass } from "@/components/ui/button";

export default function NotFound() {
  return (
    <Entrance
      title="Nothing here"
      about="This page does not exist, or it is in a workspace that you are not a member of."
    >
      <Link href="/" prefetch={false} className={buttonClass()}>
        Go to your inbox
      </Link>
    </Entrance>
  );
}
